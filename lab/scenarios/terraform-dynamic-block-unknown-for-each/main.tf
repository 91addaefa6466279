provider "aws" {
  region = "us-east-1"
}

resource "random_shuffle" "audited" {
  input        = ["log_checkpoints", "log_connections", "log_disconnections", "log_lock_waits"]
  result_count = 3
}

resource "aws_db_parameter_group" "main" {
  name   = "main"
  family = "postgres12"

  # The list, and so the number of blocks, is unknown until the apply.
  dynamic "parameter" {
    for_each = random_shuffle.audited.result
    content {
      name  = parameter.value
      value = "1"
    }
  }
}
