provider "aws" {
  region = "us-east-1"
}

resource "random_integer" "gateway" {
  min = 1
  max = 254
}

resource "aws_wafv2_ip_set" "gateways" {
  name               = "gateways"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = ["192.0.2.${random_integer.gateway.result}/32"]
}
