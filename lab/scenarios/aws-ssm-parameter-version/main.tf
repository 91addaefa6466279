provider "aws" {
  region = "us-east-1"
}

variable "release" {
  type = string
}

resource "aws_ssm_parameter" "config" {
  name  = "/app/config"
  type  = "String"
  value = jsonencode({ release = var.release })
}

resource "aws_launch_template" "worker" {
  name        = "worker"
  description = "config rev-${aws_ssm_parameter.config.version}"
  user_data   = base64encode("RELEASE=${var.release}")
}
