// RUN: mlir-opt %s --split-input-file \
// RUN:   --pass-pipeline="builtin.module(func.func(linalg-generalize-named-ops))" | FileCheck %s

// ARGS: 3, 3
func.func @twice(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.add ins(%a, %a : tensor<?xi32>, tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
func.func @square(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %0 = linalg.mul ins(%a, %a : tensor<?x?xi32>, tensor<?x?xi32>) outs(%b : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
func.func @main(%a: tensor<?xi32>) attributes {target = #other.device<"gpu">} {
  %0 = call @twice(%a, %a) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  // MORE
  "other.print"(%0) : (tensor<?xi32>) -> ()
  return
}
