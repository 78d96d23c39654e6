//! The operands and results that each operation takes.
//!
//! One table serves the verifier, the type check of rules, and the port names in the picture.
//! LLVM says the same with an `SDTypeProfile` for each operation, in TableGen.

use super::{Op, SDNode, Type};
use crate::machine::Effects;

/// What may stand in one place of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// Data. Every `T` of one node has the same type, and `type_rules.rs` says which types those may be.
    T,
    /// Data of a second type, which may equal the first.
    U,
    /// An `i32`: an address or a shift amount.
    Word,
    /// The condition flags, which LLVM types as `i32`.
    Flags,
    Chain,
    Glue,
    /// This very kind of leaf.
    Leaf(Op),
    /// A `TargetConstant` that stands for the name at that index.
    Choice(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub results: &'static [Sort],
    pub operands: &'static [(&'static str, Sort)],
    /// Whether more operands may follow (registers, chains or glue), and glue may end the results.
    pub open: bool,
}

impl Signature {
    pub const fn fixed(results: &'static [Sort], operands: &'static [(&'static str, Sort)]) -> Signature {
        Signature { results, operands, open: false }
    }

    pub const fn open(results: &'static [Sort], operands: &'static [(&'static str, Sort)]) -> Signature {
        Signature { results, operands, open: true }
    }
}

impl Op {
    /// `None` for an instruction, which has its own description.
    pub fn signature(self) -> Option<Signature> {
        use Op::*;
        use Sort::*;
        const CHAIN: (&str, Sort) = ("chain", Chain);
        const LEFT: (&str, Sort) = ("left", T);
        const RIGHT: (&str, Sort) = ("right", T);
        const VALUE: (&str, Sort) = ("value", T);
        const ADDRESS: (&str, Sort) = ("address", Word);
        const TEST: (&str, Sort) = ("test", Leaf(CondCode));
        const BLOCK: (&str, Sort) = ("block", Leaf(BasicBlock));
        const REGISTER: (&str, Sort) = ("register", Leaf(Register));
        const ALIGN: (&str, Sort) = ("align", Leaf(TargetConstant));
        const INDEX: (&str, Sort) = ("index", Word);
        const TABLE: (&str, Sort) = ("table", Leaf(TargetJumpTable));
        let fixed = Signature::fixed;
        let open = Signature::open;
        Some(match self {
            EntryToken => open(&[Chain], &[]),
            TokenFactor => open(&[Chain], &[CHAIN]),
            Constant | ConstantFp | TargetConstant | Undef | Register => fixed(&[T], &[]),
            FrameIndex | TargetFrameIndex | GlobalAddress | TargetGlobalAddress => fixed(&[Word], &[]),
            TargetConstantPool | TargetExternalSymbol | TargetJumpTable => fixed(&[Word], &[]),
            RegisterMask => fixed(&[Leaf(RegisterMask)], &[]),
            BasicBlock => fixed(&[Leaf(BasicBlock)], &[]),
            CondCode => fixed(&[Leaf(CondCode)], &[]),
            ValueType => fixed(&[Leaf(ValueType)], &[]),
            CopyFromReg => open(&[Word, Chain], &[CHAIN, REGISTER]),
            CopyToReg => open(&[Chain], &[CHAIN, REGISTER, ("value", Word)]),
            AssertZext | AssertSext | SignExtendInreg => fixed(&[T], &[VALUE, ("from", Leaf(ValueType))]),
            Freeze | Abs | Ctlz | Cttz | Ctpop | Bswap | Bitreverse => fixed(&[T], &[VALUE]),
            CtlzZeroUndef | CttzZeroUndef | Parity => fixed(&[T], &[VALUE]),
            Add | Sub | Mul | Mulhu | Mulhs | Udiv | Sdiv | Urem | Srem | And | Or | Xor => fixed(&[T], &[LEFT, RIGHT]),
            Uaddsat | Usubsat | Saddsat | Ssubsat | Smin | Smax | Umin | Umax | Abds | Abdu => {
                fixed(&[T], &[LEFT, RIGHT])
            }
            UmulLohi | SmulLohi | Udivrem | Sdivrem => fixed(&[T, T], &[LEFT, RIGHT]),
            Shl | Srl | Sra | Rotl | Rotr | Ushlsat | Sshlsat => fixed(&[T], &[VALUE, ("amount", Word)]),
            Fshl | Fshr => fixed(&[T], &[("high", T), ("low", T), ("amount", Word)]),
            Uaddo | Usubo | Saddo | Ssubo | Umulo | Smulo => fixed(&[T, U], &[LEFT, RIGHT]),
            UaddoCarry | UsuboCarry => fixed(&[T, U], &[LEFT, RIGHT, ("carry", U)]),
            Scmp | Ucmp => fixed(&[T], &[("left", U), ("right", U)]),
            ZeroExtend | SignExtend | AnyExtend | Truncate => fixed(&[T], &[("value", U)]),
            BuildPair => fixed(&[T], &[("low", U), ("high", U)]),
            ExtractElement => fixed(&[T], &[("value", U), INDEX]),
            Bitcast | FpExtend | FpRound | SintToFp | UintToFp => fixed(&[T], &[("value", U)]),
            FpToSint | FpToUint | FpToSintSat | FpToUintSat => fixed(&[T], &[("value", U)]),
            Lround | Llround | Lrint | Llrint => fixed(&[T], &[("value", U)]),
            Fadd | Fsub | Fmul | Fdiv | Frem | Fatan2 | Fpow => fixed(&[T], &[LEFT, RIGHT]),
            Fminnum | Fmaxnum | Fminimum | Fmaximum | Fminimumnum | Fmaximumnum => fixed(&[T], &[LEFT, RIGHT]),
            Fma => fixed(&[T], &[LEFT, RIGHT, ("addend", T)]),
            Fcopysign => fixed(&[T], &[VALUE, ("sign", T)]),
            Fneg | Fabs | Fsqrt | Fcanonicalize => fixed(&[T], &[VALUE]),
            Ffloor | Fceil | Ftrunc | Fround | Froundeven | Frint | Fnearbyint => fixed(&[T], &[VALUE]),
            Fsin | Fcos | Ftan | Fasin | Facos | Fatan | Fsinh | Fcosh | Ftanh => fixed(&[T], &[VALUE]),
            Fexp | Fexp2 | Fexp10 | Flog | Flog2 | Flog10 => fixed(&[T], &[VALUE]),
            Fpowi => fixed(&[T], &[VALUE, ("power", Word)]),
            Fldexp => fixed(&[T], &[VALUE, ("power", U)]),
            Ffrexp => fixed(&[T, U], &[VALUE]),
            Fmodf | Fsincos => fixed(&[T, T], &[VALUE]),
            IsFpclass => fixed(&[T], &[("value", U), ("kinds", Leaf(TargetConstant))]),
            BuildVector => open(&[T], &[("lane", U)]),
            ExtractVectorElt | ExtractSubvector => fixed(&[T], &[("vector", U), INDEX]),
            InsertVectorElt => fixed(&[T], &[("vector", T), ("lane", U), INDEX]),
            VectorShuffle => fixed(&[T], &[LEFT, RIGHT]),
            ConcatVectors => fixed(&[T], &[("first", U), ("second", U)]),
            VecreduceAdd | VecreduceMul | VecreduceAnd | VecreduceOr | VecreduceXor => fixed(&[T], &[("vector", U)]),
            VecreduceSmin | VecreduceSmax | VecreduceUmin | VecreduceUmax => fixed(&[T], &[("vector", U)]),
            VecreduceFmin | VecreduceFmax | VecreduceFminimum | VecreduceFmaximum => fixed(&[T], &[("vector", U)]),
            VecreduceSeqFadd | VecreduceSeqFmul => fixed(&[T], &[("start", T), ("vector", U)]),
            Setcc => fixed(&[T], &[("left", U), ("right", U), TEST]),
            Setcccarry => fixed(&[Word], &[LEFT, RIGHT, ("borrow", Word), TEST]),
            Select | Vselect => fixed(&[T], &[("if", U), ("then", T), ("else", T)]),
            SelectCc => fixed(&[T], &[("left", U), ("right", U), ("then", T), ("else", T), TEST]),
            Load => fixed(&[T, Chain], &[CHAIN, ADDRESS, ("offset", Word)]),
            Store => fixed(&[Chain], &[CHAIN, VALUE, ADDRESS, ("offset", Word)]),
            AtomicLoad => fixed(&[T, Chain], &[CHAIN, ADDRESS]),
            AtomicStore => fixed(&[Chain], &[CHAIN, VALUE, ADDRESS]),
            AtomicSwap | AtomicLoadAdd | AtomicLoadSub | AtomicLoadAnd | AtomicLoadOr | AtomicLoadXor
            | AtomicLoadNand | AtomicLoadMin | AtomicLoadMax | AtomicLoadUMin | AtomicLoadUMax => {
                fixed(&[T, Chain], &[CHAIN, ADDRESS, VALUE])
            }
            AtomicCmpSwap => fixed(&[T, Chain], &[CHAIN, ADDRESS, ("expected", T), ("new", T)]),
            AtomicCmpSwapWithSuccess => fixed(&[T, U, Chain], &[CHAIN, ADDRESS, ("expected", T), ("new", T)]),
            AtomicFence => {
                fixed(&[Chain], &[CHAIN, ("ordering", Leaf(TargetConstant)), ("scope", Leaf(TargetConstant))])
            }
            Returnaddr | Frameaddr => fixed(&[Word], &[("depth", Leaf(Constant))]),
            Inlineasm => open(&[Chain], &[CHAIN]),
            Vaarg => fixed(&[Word, Chain], &[CHAIN, ("cursor", Word), ALIGN]),
            DynamicStackalloc => fixed(&[Word, Chain], &[CHAIN, ("size", Word), ALIGN]),
            Stacksave => fixed(&[Word, Chain], &[CHAIN]),
            Stackrestore => fixed(&[Chain], &[CHAIN, ("top", Word)]),
            CallseqStart | CallseqEnd => open(&[Chain], &[CHAIN, ("bytes", Word), ("popped", Word)]),
            Trap | Debugtrap => fixed(&[Chain], &[CHAIN]),
            Br => fixed(&[Chain], &[CHAIN, BLOCK]),
            Brcond => fixed(&[Chain], &[CHAIN, ("if", T), BLOCK]),
            BrCc => fixed(&[Chain], &[CHAIN, TEST, LEFT, RIGHT, BLOCK]),
            BrJt => fixed(&[Chain], &[CHAIN, TABLE, INDEX]),
            Brind => fixed(&[Chain], &[CHAIN, TABLE, ADDRESS]),
            Target(op) => op.signature,
            Machine(_) => return None,
        })
    }
}

impl SDNode {
    /// The operation's signature, with the updated address that an indexed access also gives.
    pub fn signature(&self) -> Option<Signature> {
        let signature = self.op.signature()?;
        Some(match self.op {
            Op::Load if self.is_indexed() => Signature { results: &[Sort::T, Sort::Word, Sort::Chain], ..signature },
            Op::Store if self.is_indexed() => Signature { results: &[Sort::Word, Sort::Chain], ..signature },
            _ => signature,
        })
    }

    /// The name of the operand at `index`, which has type `ty`, and the names that a number there stands for.
    pub fn port(&self, index: usize, ty: Type) -> (&'static str, &'static [&'static str]) {
        if let Op::Machine(instruction) = self.op
            && let Some((name, role)) = instruction.inputs().get(index)
        {
            return (name, role.choices());
        }
        if let Some(signature) = self.op.signature()
            && let Some(&(name, sort)) = signature.operands.get(index)
        {
            let choices = if let Sort::Choice(names) = sort { names } else { &[] };
            return (name, choices);
        }
        // An operand after those that are listed goes by its type.
        let name = match (ty, self.op) {
            (Type::Chain, _) => "chain",
            (Type::Glue, _) => "glue",
            (Type::Untyped, _) => "keeps",
            (_, Op::BuildVector) => "lane",
            (_, Op::Inlineasm) => "register",
            (_, Op::Machine(instruction)) if !instruction.has(Effects::CALL | Effects::RETURN) => "value",
            _ => "uses",
        };
        (name, &[])
    }
}
