provider "aws" {
  region = "us-east-1"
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

resource "aws_vpc" "core" {
  cidr_block = "10.20.0.0/16"

  # merge() with an unknown value leaves the whole map unknown at plan time.
  tags = merge({ Team = "platform" }, {
    Name  = "core"
    Build = random_id.build.hex
  })
}
