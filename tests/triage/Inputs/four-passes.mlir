// RUN: mlir-opt %s --cse --linalg-generalize-named-ops --canonicalize=top-down=true --symbol-dce
func.func @sum(%a: tensor<4xi32>, %b: tensor<4xi32>) -> tensor<4xi32> {
  %empty = tensor.empty() : tensor<4xi32>
  %0 = linalg.add ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%empty : tensor<4xi32>) -> tensor<4xi32>
  return %0 : tensor<4xi32>
}
