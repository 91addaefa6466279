variable "spares" {
  type = number
}

resource "random_shuffle" "spare_zones" {
  input        = ["a", "b", "c"]
  result_count = var.spares
}
