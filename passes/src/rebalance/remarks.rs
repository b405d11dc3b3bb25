//! The words in which the pass explains itself, to LLVM's remarks and to `RUST_LOG`.

use std::ffi::CStr;

use either::Either;
use log::{Level, info, log_enabled};

use crate::ir::{Function, Instruction, Loop, Remark};
use crate::plan::blocking::Blocked;
use crate::plan::tree::{Tree, Verdict};
use crate::plan::{Operator, Refusal};

const PASS: &CStr = c"rebalance-adds";

pub fn are_wanted(function: &Function) -> bool {
    function.wants_remarks(PASS) || log_enabled!(Level::Info)
}

pub fn emit(function: &Function, at: Either<Instruction, Loop>, remark: impl FnOnce() -> Remark) {
    if are_wanted(function) {
        let remark = remark();
        info!("{}: {}", function.name(), remark.message());
        function.emit(PASS, at, &remark);
    }
}

pub fn about_tree(tree: &Tree, verdict: &Verdict) -> Remark {
    let subject = |remark: Remark| match tree.factors.len() {
        0 => {
            let is_arithmetic = matches!(tree.operator, Operator::Add | Operator::Mul);
            let prefix = if tree.ty.is_float() && is_arithmetic { "f" } else { "" };
            let operator = format!("{prefix}{}", tree.operator.name());
            let remark = remark.value("Operator", operator).text(" chain of ");
            remark.value("Terms", tree.term_count()).text(" terms")
        }
        degree => remark.text("polynomial of degree ").value("Degree", degree),
    };
    match verdict {
        Ok(rewrite) => {
            let remark = subject(Remark::passed("Rebalanced").text("rebalanced ")).text(": ");
            let remark = cycles(remark, rewrite.gain.before, rewrite.gain.after);
            if rewrite.gain.per_iteration { remark.text(" an iteration") } else { remark }
        }
        Err(refusal) => subject(Remark::missed("NotRebalanced"))
            .text(" not rebalanced: ")
            .value("Reason", refusal),
    }
}

pub fn about_loop(subject: &str, verdict: Result<&Blocked, Refusal>) -> Remark {
    match verdict {
        Ok(blocked) => {
            let remark = Remark::passed("Blocked").text(format!("blocked {subject} by "));
            let remark = remark.value("Iterations", blocked.shape.iterations).text(" iterations");
            let remark = match blocked.shape.width {
                1 => remark.text(": "),
                width => remark.text(" in vectors of ").value("Width", width).text(": "),
            };
            cycles(remark, blocked.before, blocked.after).text(" an iteration")
        }
        Err(refusal) => Remark::missed("NotBlocked")
            .text(format!("{subject} not blocked: "))
            .value("Reason", refusal),
    }
}

fn cycles(remark: Remark, before: f64, after: f64) -> Remark {
    let [before, after] = [before, after].map(|cycles| (cycles * 100.0).round() / 100.0);
    remark.value("CyclesBefore", before).text(" -> ").value("CyclesAfter", after).text(" cycles")
}
