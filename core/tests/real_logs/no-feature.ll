; x86-64 has this instruction only with the feature `aes`.
define <2 x i64> @round(<2 x i64> %state, <2 x i64> %key) {
  %next = call <2 x i64> @llvm.x86.aesni.aesenc(<2 x i64> %state, <2 x i64> %key)
  ret <2 x i64> %next
}
