provider "aws" {
  region = "us-east-1"
}

variable "release" {
  type = string
}

resource "aws_batch_job_definition" "report" {
  name = "report"
  type = "container"

  container_properties = jsonencode({
    image  = "report:${var.release}"
    memory = 128
    vcpus  = 1
  })
}

resource "aws_ssm_parameter" "rollout" {
  name  = "/app/rollout"
  type  = "String"
  value = var.release

  description = aws_batch_job_definition.report.arn
}
