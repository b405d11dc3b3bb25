//! Reads the little of LLVM's text that the proofs' functions are written in. Anything else is a
//! panic, so nothing is proved by being overlooked.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int(u32),
    /// Of this many bits, but modelled as a real number.
    Float(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Type {
    pub scalar: Scalar,
    pub lanes: usize,
}

#[derive(Clone, Debug)]
pub struct Operand {
    pub ty: Type,
    /// A name, a constant for every lane, or one constant a lane.
    pub words: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Instruction {
    pub name: String,
    /// For a call, the intrinsic's name without its types, or `asm`.
    pub opcode: String,
    /// Flags, and a comparison's predicate.
    pub flags: Vec<String>,
    /// Each type that is written with no value: a cast's result, a load's, an array's element.
    pub ty: Option<Type>,
    pub operands: Vec<Operand>,
    pub labels: Vec<String>,
}

pub struct Function {
    pub parameters: Vec<Operand>,
    pub blocks: Vec<(String, Vec<Instruction>)>,
}

/// The functions of a module, each with its name.
pub fn functions(module: &str) -> Vec<(String, Function)> {
    let read = |text: &str| {
        let mut lines = text.lines().take_while(|&line| line != "}");
        let (_, heading) = lines.next().and_then(|it| it.split_once('@')).expect("a heading");
        let (name, parameters) = heading.split_once('(').expect("parameters");
        let parameters = instruction(&format!("ret {parameters}")).operands;
        let mut blocks = Vec::new();
        for line in lines.filter(|line| !line.is_empty()) {
            match line.strip_prefix("  ") {
                None => blocks.push((format!("%{}", line.split(':').next().unwrap()), Vec::new())),
                Some(line) => blocks.last_mut().expect("a named entry").1.push(instruction(line)),
            }
        }
        (name.to_owned(), Function { parameters, blocks })
    };
    module.split("\ndefine ").skip(1).map(read).collect()
}

fn instruction(line: &str) -> Instruction {
    let end = [", !", ", align", " #"].into_iter().filter_map(|it| line.find(it)).min();
    let line = &line[..end.unwrap_or(line.len())];
    let (name, line) = line.split_once(" = ").unwrap_or(("", line));
    let spaced = line.replace("\"=r,0\"", "").replace('<', " < ").replace('>', " > ");
    let mut words = spaced.split([' ', ',', '(', ')', '[', ']', '{']).filter(|it| !it.is_empty());
    let opcode = words.next().expect("an opcode").to_owned();
    let (flags, operands, labels) = Default::default();
    let mut read = Instruction { name: name.to_owned(), opcode, flags, ty: None, operands, labels };

    let words: Vec<_> = words.collect();
    let mut rest = &words[..];
    let (mut ty, mut is_bare) = (None, false);
    while let [word, after @ ..] = rest {
        if let Some((next, after)) = type_at(rest) {
            read.ty = read.ty.or(ty.filter(|_| is_bare));
            (ty, is_bare, rest) = (Some(next), true, after);
            continue;
        }
        rest = after;
        let mut values = vec![word.to_string()];
        match *word {
            "label" => {
                read.labels.push(rest[0].to_owned());
                rest = &rest[1..];
                continue;
            }
            "asm" => read.opcode = "asm".to_owned(),
            "splat" => (values, rest) = (vec![rest[1].to_owned()], &rest[2..]),
            "<" => {
                let end = rest.iter().position(|&it| it == ">").expect("a vector ends");
                values = rest[..end].chunks(2).map(|lane| lane[1].to_owned()).collect();
                rest = &rest[end + 1..];
            }
            _ if word.starts_with("@llvm.") => {
                read.opcode = word[6..].rsplit_once('.').expect("it is overloaded").0.to_owned();
            }
            _ => {}
        }
        let is_word =
            |it: &str| ["true", "false", "poison", "undef", "zeroinitializer"].contains(&it);
        if !is_word(&values[0])
            && !values[0].starts_with(|it: char| "%-".contains(it) || it.is_numeric())
        {
            read.flags.push(values.remove(0));
        } else if read.opcode == "phi" && read.operands.len() > read.labels.len() {
            read.labels.push(values.remove(0));
        } else {
            read.operands.push(Operand { ty: ty.expect("a value has a type"), words: values });
            is_bare = false;
        }
    }
    read.ty = read.ty.or(ty.filter(|_| is_bare));
    read
}

fn type_at<'a>(words: &'a [&'a str]) -> Option<(Type, &'a [&'a str])> {
    let (lanes, element, rest) = match words {
        ["<", lanes, "x", element, ">", rest @ ..] => (lanes.parse().ok()?, *element, rest),
        [element, rest @ ..] => (1, *element, rest),
        [] => return None,
    };
    let scalar = match element {
        "ptr" => Scalar::Int(64),
        "float" => Scalar::Float(32),
        "double" => Scalar::Float(64),
        _ => Scalar::Int(element.strip_prefix('i')?.parse().ok()?),
    };
    Some((Type { scalar, lanes }, rest))
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) | Self::Float(bits) => bits,
        }
    }
}
