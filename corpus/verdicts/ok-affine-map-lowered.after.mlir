module {
  func.func @f(%arg0: memref<4xindex>) -> index {
    %c0 = arith.constant 0 : index
    %0 = memref.load %arg0[%c0] : memref<4xindex>
    %c4 = arith.constant 4 : index
    %1 = arith.muli %0, %c4 overflow<nsw> : index
    return %1 : index
  }
}

