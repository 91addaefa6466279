provider "aws" {
  region = "us-east-1"
}

resource "random_shuffle" "ports" {
  input        = ["8080", "8081", "8082", "8083"]
  result_count = 3
}

resource "aws_security_group" "app" {
  name = "app"

  # The list, and so the number of blocks, is unknown until the apply.
  dynamic "ingress" {
    for_each = random_shuffle.ports.result
    content {
      protocol    = "tcp"
      from_port   = ingress.value
      to_port     = ingress.value
      cidr_blocks = ["10.0.0.0/8"]
    }
  }
}
