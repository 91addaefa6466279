provider "aws" {
  region = "us-east-1"
}

variable "release" {
  type = string
}

resource "aws_ssm_document" "deploy" {
  name          = "deploy"
  document_type = "Command"

  content = jsonencode({
    schemaVersion = "2.2"
    description   = "Deploys the application"
    mainSteps = [{
      action = "aws:runShellScript"
      name   = "deploy"
      inputs = { runCommand = ["deploy ${var.release}"] }
    }]
  })
}

resource "aws_ssm_parameter" "rollout" {
  name  = "/app/rollout"
  type  = "String"
  value = var.release

  description = "Document version ${aws_ssm_document.deploy.latest_version}"
}
