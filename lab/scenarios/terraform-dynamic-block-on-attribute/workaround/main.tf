provider "aws" {
  region = "us-east-1"
}

resource "random_shuffle" "ports" {
  input        = ["8080", "8081", "8082", "8083"]
  result_count = 3
}

resource "aws_security_group" "app" {
  name = "app"

  # An assigned list may stay unknown. Every argument of a rule must then be given.
  ingress = [for port in random_shuffle.ports.result : {
    protocol         = "tcp"
    from_port        = port
    to_port          = port
    cidr_blocks      = ["10.0.0.0/8"]
    description      = null
    ipv6_cidr_blocks = null
    prefix_list_ids  = null
    security_groups  = null
    self             = null
  }]
}
