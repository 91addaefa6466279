variable "release" {
  type = string
}

provider "aws" {
  region = "us-east-1"

  default_tags {
    tags = {
      Owner    = "infra"
      Deployed = timestamp()
    }
  }
}

resource "aws_ssm_parameter" "marker" {
  name  = "/platform/deploy-marker"
  type  = "String"
  value = var.release
}
