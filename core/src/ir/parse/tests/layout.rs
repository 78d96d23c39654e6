//! The sizes and alignments are those that `opt -mtriple=armv7a-none-eabi` gives.

use crate::ir::{self, Leaf, SymbolKind};

#[test]
fn types_are_laid_out_by_the_aapcs_whatever_the_module_says() {
    let table = [
        ("i1", 1, 1),
        ("i9", 2, 2),
        ("i24", 4, 4),
        ("i33", 8, 8),
        ("i65", 16, 8),
        ("i129", 24, 8),
        ("i512", 64, 8),
        ("ptr", 4, 4),
        ("i8 addrspace(1)**", 4, 4),
        ("half", 2, 2),
        ("double", 8, 8),
        ("fp128", 16, 16),
        ("<3 x i8>", 4, 4),
        ("<5 x i1>", 1, 1),
        ("<3 x i32>", 16, 16),
        ("<4 x i32>", 16, 8),
        ("<5 x i32>", 32, 32),
        ("{}", 0, 1),
        ("{ i8, i64, i8 }", 24, 8),
        ("<{ i8, i64, i8 }>", 10, 1),
        ("[3 x { i16, i8 }]", 12, 2),
    ];
    for (ty, size, align) in table {
        let source = format!("target datalayout = \"e-p:64:64-i64:32\"\n@it = weak global {ty} zeroinitializer");
        let symbol = &ir::parse(&source).unwrap().symbols[0];
        let SymbolKind::Variable(variable) = &symbol.kind else { panic!("{ty} is refused") };
        assert_eq!((variable.size, symbol.align), (size, align), "{ty}");
    }
}

#[test]
fn an_aggregate_is_a_flat_list_of_leaves() {
    let module = ir::parse("define { i1, [2 x { ptr, i8 }], {}, i40 } @f() { unreachable }").unwrap();
    let result = module.functions().next().unwrap().1.body.as_ref().unwrap().result;
    let expected = [(1, 0, 1), (32, 4, 4), (8, 8, 1), (32, 12, 4), (8, 16, 1), (40, 24, 8)]
        .map(|(bits, offset, align)| Leaf { ty: crate::semantics::ValueType::Int(bits), offset, align });
    assert_eq!(module.types.leaves(result)[..], expected);
}
