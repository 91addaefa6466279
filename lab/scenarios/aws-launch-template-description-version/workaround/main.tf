provider "aws" {
  region = "us-east-1"
}

variable "release" {
  type = string
}

resource "aws_launch_template" "worker" {
  name                   = "worker"
  description            = "release ${var.release}"
  update_default_version = true

  # Changes whenever the description does.
  user_data = base64encode("RELEASE=${var.release}")
}

resource "aws_ssm_parameter" "rollout" {
  name  = "/app/rollout"
  type  = "String"
  value = var.release

  description = "Template version ${aws_launch_template.worker.latest_version}"
}
