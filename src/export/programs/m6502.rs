//! Just enough of an assembler for the 6502.

/// An instruction. Where its time matters, that is given in cycles.
#[derive(Clone, Copy, Debug)]
pub(super) enum Op {
    /// `LDA #`, `LDX #` or `LDY #`: 2.
    Load(CpuRegister, u8),
    /// `STA`, `STX` or `STY`: 4, and it writes in the last.
    Store(CpuRegister, u16),
    /// `LDA address,X`.
    LoadIndexed(u16),
    /// `STA address,X`: 5.
    StoreIndexed(u16),
    /// `CMP address`: 4, and it reads in the last.
    Compare(u16),
    /// `BEQ`: 2, or 3 if it is taken, or 4 if that is into another page.
    BranchIfEqual(u16),
    /// `BNE`, likewise.
    BranchIfNotEqual(u16),
    /// `JMP`: 3.
    Jump(u16),
    /// `JSR`: 6.
    Call(u16),
    /// `RTS`: 6.
    Return,
    /// `NOP`: 2.
    Idle,
    /// `BIT $00`, which only changes the flags: 3.
    IdleLonger,
    /// `INX`.
    IncrementX,
    /// `TXS`.
    StackFromX,
    /// `SEI`.
    DisableInterrupts,
}

/// One of the processor's registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CpuRegister {
    A,
    X,
    Y,
}

/// Machine code, and the address that it is for.
pub(super) struct Code {
    origin: u16,
    pub bytes: Vec<u8>,
}

impl Code {
    pub fn at(origin: u16) -> Self {
        Self { origin, bytes: Vec::new() }
    }

    /// The address of the next instruction.
    pub fn here(&self) -> u16 {
        self.origin + self.bytes.len() as u16
    }

    pub fn emit(&mut self, ops: impl IntoIterator<Item = Op>) {
        for op in ops {
            let absolute = |opcode, address: u16| [&[opcode][..], &address.to_le_bytes()].concat();
            let branch = |opcode, target: u16| vec![opcode, target.wrapping_sub(self.here() + 2) as u8];
            let bytes = match op {
                Op::Load(register, value) => vec![[0xa9, 0xa2, 0xa0][register as usize], value],
                Op::Store(register, address) => absolute([0x8d, 0x8e, 0x8c][register as usize], address),
                Op::LoadIndexed(address) => absolute(0xbd, address),
                Op::StoreIndexed(address) => absolute(0x9d, address),
                Op::Compare(address) => absolute(0xcd, address),
                Op::BranchIfEqual(target) => branch(0xf0, target),
                Op::BranchIfNotEqual(target) => branch(0xd0, target),
                Op::Jump(target) => absolute(0x4c, target),
                Op::Call(target) => absolute(0x20, target),
                Op::Return => vec![0x60],
                Op::Idle => vec![0xea],
                Op::IdleLonger => vec![0x24, 0x00],
                Op::IncrementX => vec![0xe8],
                Op::StackFromX => vec![0x9a],
                Op::DisableInterrupts => vec![0x78],
            };
            self.bytes.extend(bytes);
        }
    }
}
