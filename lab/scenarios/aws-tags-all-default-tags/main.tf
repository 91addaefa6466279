provider "aws" {
  region = "us-east-1"

  default_tags {
    tags = {
      Owner = "infra"
    }
  }
}

variable "release" {
  type = string
}

resource "random_id" "build" {
  byte_length = 4
  keepers = {
    release = var.release
  }
}

resource "aws_ssm_parameter" "marker" {
  name  = "/platform/deploy-marker"
  type  = "String"
  value = "deployed"

  tags = {
    Team  = "platform"
    Build = random_id.build.hex
  }
}
