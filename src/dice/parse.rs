//! The grammar of formulas. Case is ignored, and so is whitespace around an atom.
//!
//! ```text
//! sum     = product (("+" | "-") product)*
//! product = signed (("*" | "/") signed)*
//! signed  = ("+" | "-")? atom
//! atom    = "(" sum ")" | ("min" | "max") "(" sum "," sum ")" | dice | number | variable
//! dice    = number? "d" number (("kh" | "kl") number?)?
//! ```

use winnow::ascii::{dec_uint, multispace0};
use winnow::combinator::{alt, delimited, not, opt, preceded, repeat, separated_pair, terminated};
use winnow::error::ModalResult;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use super::error::FormulaError;
use super::expression::{Expression, Operator};
use super::pool::{Dice, Keep};
use crate::limits::{MAX_FORMULA_CHARS, MAX_FORMULA_NESTING};

pub(super) fn parse_expression(text: &str) -> Result<Expression, FormulaError> {
    // These limits also bound the depth of every recursion over the resulting tree.
    if text.chars().count() > MAX_FORMULA_CHARS || measure_nesting(text) > MAX_FORMULA_NESTING {
        return Err(FormulaError::TooLong);
    }
    // Text that is pasted from a book has typographic operators.
    let normalized_text = text
        .to_ascii_lowercase()
        .replace(['−', '–'], "-")
        .replace('×', "*");
    parse_sum.parse(&normalized_text).map_err(|error| {
        let remainder = normalized_text.get(error.offset()..).unwrap_or_default();
        FormulaError::Syntax(remainder.into())
    })
}

/// Returns the maximum depth of parentheses in `text`.
fn measure_nesting(text: &str) -> usize {
    let mut depth = 0_usize;
    let mut max_depth = 0;
    for character in text.chars() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        max_depth = max_depth.max(depth);
    }
    max_depth
}

/// Parses `operand (operator operand)*` into a left-associative tree.
fn parse_operator_chain(
    input: &mut &str,
    parse_operator: fn(&mut &str) -> ModalResult<Operator>,
    parse_operand: fn(&mut &str) -> ModalResult<Expression>,
) -> ModalResult<Expression> {
    let mut expression = parse_operand(input)?;
    let operations: Vec<_> = repeat(0.., (parse_operator, parse_operand)).parse_next(input)?;
    for (operator, operand) in operations {
        expression = Expression::build_binary(operator, expression, operand);
    }
    Ok(expression)
}

fn parse_sum(input: &mut &str) -> ModalResult<Expression> {
    parse_operator_chain(input, parse_sum_operator, parse_product)
}

fn parse_sum_operator(input: &mut &str) -> ModalResult<Operator> {
    alt(('+'.value(Operator::Add), '-'.value(Operator::Subtract))).parse_next(input)
}

fn parse_product(input: &mut &str) -> ModalResult<Expression> {
    parse_operator_chain(input, parse_product_operator, parse_signed_atom)
}

fn parse_product_operator(input: &mut &str) -> ModalResult<Operator> {
    alt(('*'.value(Operator::Multiply), '/'.value(Operator::Divide))).parse_next(input)
}

fn parse_signed_atom(input: &mut &str) -> ModalResult<Expression> {
    let sign = preceded(multispace0, opt(parse_sum_operator)).parse_next(input)?;
    let atom = delimited(multispace0, parse_atom, multispace0).parse_next(input)?;
    if sign == Some(Operator::Subtract) {
        let zero = Expression::Number(0);
        return Ok(Expression::build_binary(Operator::Subtract, zero, atom));
    }
    Ok(atom)
}

fn parse_atom(input: &mut &str) -> ModalResult<Expression> {
    alt((
        delimited('(', parse_sum, ')'),
        parse_function_call,
        // The lookahead makes `d6_bonus` a variable.
        terminated(parse_dice, not(one_of(is_variable_character))).map(Expression::Dice),
        parse_number,
        parse_variable,
    ))
    .parse_next(input)
}

fn parse_function_call(input: &mut &str) -> ModalResult<Expression> {
    let function = alt(("min".value(Operator::Min), "max".value(Operator::Max)));
    let arguments = separated_pair(parse_sum, ',', parse_sum);
    (function, delimited((multispace0, '('), arguments, ')'))
        .map(|(operator, (left, right))| Expression::build_binary(operator, left, right))
        .parse_next(input)
}

fn parse_number(input: &mut &str) -> ModalResult<Expression> {
    dec_uint
        .verify_map(|number: u32| i32::try_from(number).ok())
        .map(Expression::Number)
        .parse_next(input)
}

fn parse_variable(input: &mut &str) -> ModalResult<Expression> {
    (one_of('a'..='z'), take_while(0.., is_variable_character))
        .take()
        .map(|name: &str| Expression::Variable(name.into()))
        .parse_next(input)
}

fn is_variable_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn parse_dice(input: &mut &str) -> ModalResult<Dice> {
    let count = parse_optional_count(input)?;
    let sides = preceded('d', dec_uint).parse_next(input)?;
    let keep = opt(alt((
        preceded("kh", parse_optional_count).map(Keep::Highest),
        preceded("kl", parse_optional_count).map(Keep::Lowest),
    )))
    .parse_next(input)?;
    Ok(Dice {
        count,
        sides,
        keep,
        is_subtracted: false,
    })
}

/// Parses a number of dice, which defaults to 1.
fn parse_optional_count(input: &mut &str) -> ModalResult<u32> {
    opt(dec_uint)
        .map(|count| count.unwrap_or(1))
        .parse_next(input)
}
