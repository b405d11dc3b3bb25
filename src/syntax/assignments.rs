//! Lists of `assign name = expression;`. As in hardware, their order means nothing: a name may
//! be read above its assignment.

use super::Result;
use super::ast::{Assignment, Assignments, Expression, ExpressionKind, SymbolId, SymbolKind};
use super::lexer::Kind;
use super::parser::Parser;
use crate::source::Position;

impl Parser<'_> {
    pub fn assignments(&mut self) -> Result<Assignments> {
        let mut outputs = vec![self.assignment()?];
        while self.token.kind != Kind::End {
            outputs.push(self.assignment()?);
        }
        let mut assigned_by = vec![None; self.symbols.len()];
        for (index, output) in outputs.iter().enumerate() {
            if let Some(earlier) = assigned_by[output.target].replace(index) {
                let (name, place) = (self.symbols[output.target].name, outputs[earlier].position);
                let cause = format!("`{name}` is already assigned, at {place}");
                return Err(self.source.error(output.position, cause));
            }
        }
        let inputs = (0..self.symbols.len()).filter(|&name| assigned_by[name].is_none()).collect();
        let schedule = self.schedule(&outputs, &assigned_by)?;
        Ok(Assignments { inputs, outputs, schedule })
    }

    fn assignment(&mut self) -> Result<Assignment> {
        let position = self.token.position;
        self.expect("assign")?;
        let target = self.signal()?;
        self.expect("=")?;
        let value = self.expression()?;
        self.expect(";")?;
        Ok(Assignment { position, target, value })
    }

    /// A name, which its first appearance declares.
    pub fn signal(&mut self) -> Result<SymbolId> {
        let name = self.name()?;
        match self.scope.get(name.text) {
            Some(&symbol) => Ok(symbol),
            None => self.declare(name, SymbolKind::Variable),
        }
    }

    /// A depth-first walk, on a stack of its own because a path can be as long as the list.
    fn schedule(
        &self,
        outputs: &[Assignment],
        assigned_by: &[Option<usize>],
    ) -> Result<Vec<usize>> {
        let unread = |index: usize| {
            let mut reads = Vec::new();
            collect_reads(&outputs[index].value, &mut reads);
            (index, reads.into_iter())
        };
        let mut schedule = Vec::new();
        let mut visits = vec![Visit::Pending; outputs.len()];
        for root in 0..outputs.len() {
            let mut path = Vec::from_iter((visits[root] == Visit::Pending).then(|| unread(root)));
            while let Some((reader, reads)) = path.last_mut() {
                visits[*reader] = Visit::OnPath;
                let Some((name, position)) = reads.next() else {
                    visits[*reader] = Visit::Scheduled;
                    schedule.push(*reader);
                    path.pop();
                    continue;
                };
                let Some(writer) = assigned_by[name] else { continue };
                match visits[writer] {
                    Visit::Pending => path.push(unread(writer)),
                    Visit::OnPath => {
                        let cause = self.describe_cycle(name, outputs[*reader].target);
                        return Err(self.source.error(position, cause));
                    }
                    Visit::Scheduled => {}
                }
            }
        }
        Ok(schedule)
    }

    fn describe_cycle(&self, read: SymbolId, reader: SymbolId) -> String {
        let cause = format!("`{}` depends on itself", self.symbols[read].name);
        if read == reader {
            cause
        } else {
            format!("{cause}, through `{}`", self.symbols[reader].name)
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    Pending,
    OnPath,
    Scheduled,
}

fn collect_reads(expression: &Expression, reads: &mut Vec<(SymbolId, Position)>) {
    match &expression.kind {
        ExpressionKind::Number(_) => {}
        ExpressionKind::Name(name) => reads.push((*name, expression.position)),
        ExpressionKind::Call(..) => unreachable!("assignments have no functions"),
        ExpressionKind::Negate(operand) => collect_reads(operand, reads),
        ExpressionKind::Chain(first, steps) => {
            collect_reads(first, reads);
            steps.iter().for_each(|step| collect_reads(&step.operand, reads));
        }
    }
}
