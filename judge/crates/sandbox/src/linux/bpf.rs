//! Turns rules about system calls into the kernel's filter programs.

use std::collections::BTreeMap;
use std::ffi::{c_int, c_long, c_ulong};
use std::io;

use libc::{BPF_JA, BPF_JMP, BPF_K, BPF_RET};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

use super::privileged;

/// A test of one argument: its position, its width and the comparison.
pub(super) struct Test(u8, SeccompCmpArgLen, SeccompCmpOp, u64);

pub(super) fn equals(argument: u8, value: impl Into<i64>) -> Test {
    let value = value.into() as u32;
    Test(
        argument,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::Eq,
        value.into(),
    )
}

pub(super) fn differs(argument: u8, value: u32) -> Test {
    Test(
        argument,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::Ne,
        value.into(),
    )
}

pub(super) fn masked(argument: u8, mask: c_int, value: c_int) -> Test {
    let operator = SeccompCmpOp::MaskedEq(mask as u64);
    Test(argument, SeccompCmpArgLen::Dword, operator, value as u64)
}

pub(super) fn secret(argument: u8, operator: SeccompCmpOp) -> Test {
    let secret = privileged::secret() as u64;
    Test(argument, SeccompCmpArgLen::Qword, operator, secret)
}

/// Calls that match: always, or when all the tests of any one entry hold.
#[derive(Default)]
pub(super) struct Rules {
    pub(super) always: Vec<c_long>,
    pub(super) tested: Vec<(c_long, Vec<Test>)>,
}

impl Rules {
    pub(super) fn of(calls: &[&[c_long]]) -> Self {
        Self {
            always: calls.concat(),
            tested: Vec::new(),
        }
    }

    pub(super) fn any_of(&mut self, call: c_long, tests: impl IntoIterator<Item = Test>) {
        self.tested
            .extend(tests.into_iter().map(|test| (call, vec![test])));
    }

    /// The program also kills a process that switches to another architecture's calls.
    pub(super) fn compile(
        self,
        matched: SeccompAction,
        otherwise: SeccompAction,
    ) -> io::Result<BpfProgram> {
        let compile = || {
            let mut calls = BTreeMap::<_, Vec<_>>::new();
            for (call, tests) in self.tested {
                let conditions = tests
                    .into_iter()
                    .map(|Test(at, width, operator, value)| {
                        SeccompCondition::new(at, width, operator, value)
                    })
                    .collect::<Result<_, _>>()?;
                calls
                    .entry(call)
                    .or_default()
                    .push(SeccompRule::new(conditions)?);
            }
            calls.extend(self.always.into_iter().map(|call| (call, Vec::new())));
            let arch = TargetArch::try_from(std::env::consts::ARCH)?;
            BpfProgram::try_from(SeccompFilter::new(calls, otherwise, matched, arch)?)
        };
        compile().map_err(io::Error::other)
    }
}

/// One program that gives a call the `SECCOMP_RET_` value of the first group that matches it, and
/// `otherwise` if none does. seccompiler knows only one action for each program.
pub(super) fn first_match(groups: Vec<(Rules, u32)>, otherwise: u32) -> io::Result<BpfProgram> {
    const RETURN: u16 = (BPF_RET | BPF_K) as u16;
    const JUMP: u16 = (BPF_JMP | BPF_JA) as u16;
    let (matched, unmatched) = (SeccompAction::Trace(0), SeccompAction::Trace(1));
    let mut whole = BpfProgram::new();
    let count = groups.len();
    for (number, (rules, action)) in (1..).zip(groups) {
        let mut part = rules.compile(matched.clone(), unmatched.clone())?;
        for (following, instruction) in (0..).zip(part.iter_mut().rev()) {
            if instruction.code != RETURN {
                continue;
            }
            if instruction.k == u32::from(matched.clone()) {
                instruction.k = action;
            } else if instruction.k == u32::from(unmatched.clone()) {
                (instruction.code, instruction.k) = if number == count {
                    (RETURN, otherwise)
                } else {
                    (JUMP, following)
                };
            }
        }
        whole.extend(part);
    }
    Ok(whole)
}

/// Filters this process and all that it starts. It does not allocate.
pub(super) fn install(program: &mut BpfProgram, flags: c_ulong) -> io::Result<c_long> {
    let program = libc::sock_fprog {
        len: program.len() as u16,
        filter: program.as_mut_ptr().cast(),
    };
    let mode = libc::SECCOMP_SET_MODE_FILTER as usize;
    let arguments = [mode, flags as usize, &raw const program as usize];
    // SAFETY: seccompiler's instructions have the kernel's layout, and outlive the call.
    unsafe { privileged::call(libc::SYS_seccomp, &arguments) }
}
