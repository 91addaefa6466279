provider "aws" {
  region = "us-east-1"
}

variable "release" {
  type = string
}

resource "aws_dynamodb_table" "orders" {
  name             = "orders"
  billing_mode     = "PAY_PER_REQUEST"
  hash_key         = "id"
  stream_enabled   = var.release != "r1"
  stream_view_type = var.release != "r1" ? "NEW_IMAGE" : null

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_ssm_parameter" "consumer" {
  name  = "/app/consumer"
  type  = "String"
  value = var.release

  description = "Reads ${aws_dynamodb_table.orders.stream_arn}"
}
