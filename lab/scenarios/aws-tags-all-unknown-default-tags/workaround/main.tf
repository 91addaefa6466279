variable "release" {
  type = string
}

provider "aws" {
  region = "us-east-1"

  default_tags {
    tags = {
      Owner = "infra"
    }
  }
}

resource "aws_ssm_parameter" "marker" {
  name  = "/platform/deploy-marker"
  type  = "String"
  value = var.release

  tags = {
    Deployed = timestamp()
  }
}
