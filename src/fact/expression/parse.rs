//! The syntax of expressions. It has no space, `<`, `>` or `|`, so it stands in any link or table.

use std::str::FromStr;

use super::{Expr, Function};

/// How many expressions may stand inside one another.
const DEEPEST: usize = 8;

struct Parser<'t> {
    rest: &'t str,
}

impl FromStr for Expr {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text };
        let expression = parser.expression(0)?;
        if parser.rest.is_empty() { Ok(expression) } else { Err(parser.expected("the end")) }
    }
}

impl Parser<'_> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> String {
        match crate::text::cut_short(self.rest, 20).as_str() {
            "" => format!("this expression ends where it needs {what}"),
            rest => format!("this expression has `{rest}` where it needs {what}"),
        }
    }

    fn word(&mut self) -> Result<String, String> {
        let end = self.rest.find(['(', ')', '{', '}', ',', '=']).unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        if word.trim().is_empty() {
            return Err(self.expected("a key, a name or a number"));
        }
        self.rest = rest;
        Ok(word.trim().to_owned())
    }

    fn list<T>(
        &mut self,
        close: char,
        mut item: impl FnMut(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        let mut items = vec![item(self)?];
        while self.eat(',') {
            items.push(item(self)?);
        }
        if self.eat(close) { Ok(items) } else { Err(self.expected(&format!("`,` or `{close}`"))) }
    }

    fn expression(&mut self, depth: usize) -> Result<Expr, String> {
        if depth > DEEPEST {
            return Err(format!("this expression is nested past the limit of {DEEPEST}"));
        }
        let left = self.operand(depth)?;
        if !self.eat('=') {
            return Ok(left);
        }
        let words = if self.eat('{') { self.list('}', Self::word)? } else { vec![self.word()?] };
        Ok(Expr::Is(Box::new(left), words))
    }

    fn operand(&mut self, depth: usize) -> Result<Expr, String> {
        if self.eat('{') {
            return Ok(Expr::Set(self.list('}', |parser| parser.expression(depth + 1))?));
        }
        let word = self.word()?;
        if !self.eat('(') {
            let number = word.parse::<f64>().ok().filter(|x| x.abs() <= 1e15);
            return Ok(number.map_or(Expr::Key(word), Expr::Number));
        }
        let Some(function) = Function::from_name(&word) else {
            let all: Vec<_> = Function::ALL.iter().map(|function| function.name()).collect();
            return Err(format!(
                "`{word}` is no function; there are {}",
                crate::text::listed(&all)
            ));
        };
        let takes_names = matches!(function, Function::Only | Function::Top | Function::Bottom);
        let mut is_first = true;
        let operands = self.list(')', |parser| match std::mem::take(&mut is_first) {
            false if takes_names => parser.word().map(Expr::Key),
            _ => parser.expression(depth + 1),
        })?;
        Ok(Expr::Call(function, operands))
    }
}
