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

locals {
  static_tags = [
    { key = "Team", value = "platform", propagate_at_launch = "true" },
    { key = "Stage", value = "test", propagate_at_launch = "true" },
  ]
}

resource "aws_launch_template" "node" {
  name          = "node"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "nodes" {
  name                      = "nodes"
  min_size                  = 0
  max_size                  = 1
  availability_zones        = ["us-east-1a"]
  wait_for_capacity_timeout = "0"

  launch_template {
    id = aws_launch_template.node.id
  }

  dynamic "tag" {
    for_each = concat(local.static_tags, [
      { key = "Build", value = random_id.build.hex, propagate_at_launch = "true" },
      { key = "Rollout", value = random_id.build.hex, propagate_at_launch = "true" },
    ])
    content {
      key                 = tag.value.key
      value               = tag.value.value
      propagate_at_launch = tag.value.propagate_at_launch
    }
  }
}
