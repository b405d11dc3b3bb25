//! The words in which the pass explains itself, to LLVM's remarks and to `RUST_LOG`.

use std::ffi::CStr;

use either::Either;
use log::{Level, info, log_enabled};

use crate::ir::{Function, Instruction, Loop, Remark};
use crate::plan::choice::choose::Choice;
use crate::plan::choice::nests;
use crate::plan::choice::situation::Processor;
use crate::plan::strategies::fast_path::Stage;
use crate::plan::strategies::joint::request::Request;
use crate::plan::strategies::layout::Layout;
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

/// One remark for each stage. `assumed` says what a version takes as given.
pub fn about_fast_path(choice: &Choice, assumed: Option<&str>) -> Vec<Remark> {
    let stages = choice.path.stages.iter().zip(&choice.after).zip(["loop", "tail"]);
    let remark = |((stage, &after), subject): ((&Stage, &f64), &str)| {
        let Layout { iterations, width, .. } = stage.layout;
        let mut remark = match iterations {
            1 if width == 1 => {
                Remark::passed("Promoted").text("kept the loop's state in registers")
            }
            _ => Remark::passed("Blocked")
                .text(format!("blocked {subject} by "))
                .value("Iterations", iterations)
                .text(" iterations"),
        };
        remark = cycles(in_vectors(remark, width).text(": "), choice.before, after)
            .text(" an iteration");
        if let Some(assumed) = assumed {
            remark = remark.text(", if ").value("Assumption", assumed);
        }
        on_processor(remark, choice.processor)
    };
    stages.map(remark).collect()
}

/// One remark for each layout.
pub fn about_nest(choice: &nests::Choice) -> Vec<Remark> {
    let remark = |(request, &after): (&Request, &f64)| {
        let remark = Remark::passed("Overlapped").text("overlapped ");
        let remark =
            remark.value("Iterations", request.layout.iterations).text(" outer iterations");
        let remark =
            cycles(in_vectors(remark, request.layout.width).text(": "), choice.before, after);
        on_processor(remark.text(" an inner iteration"), choice.processor)
    };
    choice.requests.iter().zip(&choice.after).map(remark).collect()
}

pub fn about_serial_nest(refusal: Refusal) -> Remark {
    Remark::missed("NotOverlapped").text("outer loop not overlapped: ").value("Reason", refusal)
}

pub fn about_refusal(refusal: Refusal) -> Remark {
    Remark::missed("NotBlocked").text("loop not blocked: ").value("Reason", refusal)
}

fn in_vectors(remark: Remark, width: u32) -> Remark {
    if width > 1 { remark.text(" in vectors of ").value("Width", width) } else { remark }
}

fn on_processor(remark: Remark, processor: Processor) -> Remark {
    match processor {
        Processor::Own => remark,
        Processor::Dispatched => remark.text(", on a processor with ").value("Dispatch", "AVX2"),
    }
}

fn cycles(remark: Remark, before: f64, after: f64) -> Remark {
    let [before, after] = [before, after].map(|cycles| (cycles * 100.0).round() / 100.0);
    remark.value("CyclesBefore", before).text(" -> ").value("CyclesAfter", after).text(" cycles")
}
