provider "aws" {
  region = "us-east-1"
}

variable "release" {
  type = string
}

resource "aws_cloudformation_stack" "app" {
  name       = "app"
  parameters = { Release = var.release }

  template_body = jsonencode({
    Parameters = { Release = { Type = "String" } }
    Resources  = { Jobs = { Type = "AWS::SQS::Queue", Properties = { QueueName = "jobs" } } }
    Outputs    = { Release = { Value = { Ref = "Release" } } }
  })
}

resource "aws_ssm_parameter" "rollout" {
  name  = "/app/rollout"
  type  = "String"
  value = var.release

  description = "Stack runs ${aws_cloudformation_stack.app.outputs["Release"]}"
}
