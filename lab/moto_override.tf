# Merged into every scenario that uses the AWS provider, so that it talks to moto and to nothing else.
provider "aws" {
  access_key                  = "test"
  secret_key                  = "test"
  max_retries                 = 1
  skip_credentials_validation = true
  skip_metadata_api_check     = true

  endpoints {
    autoscaling    = "http://127.0.0.1:5000"
    batch          = "http://127.0.0.1:5000"
    cloudformation = "http://127.0.0.1:5000"
    dynamodb       = "http://127.0.0.1:5000"
    ec2            = "http://127.0.0.1:5000"
    iam            = "http://127.0.0.1:5000"
    rds            = "http://127.0.0.1:5000"
    ssm            = "http://127.0.0.1:5000"
    sts            = "http://127.0.0.1:5000"
    wafv2          = "http://127.0.0.1:5000"
  }
}
