variable "subnet_id" {
  type = string
}

output "subnet_id" {
  value = var.subnet_id
}
