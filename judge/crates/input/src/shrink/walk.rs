//! Visits the values of an input in the order of its text, a block's owner before its contents.

use crate::ids::{BlockId, FieldId};
use crate::syntax::{Kind, Syntax};
use crate::value::{Input, Value};

pub(crate) fn visit<'v>(
    syntax: &Syntax,
    input: &'v Input,
    mut visitor: impl FnMut(FieldId, &'v Value),
) {
    visit_block(syntax, BlockId::ROOT, &input.values, &mut visitor);
}

/// A copy of `input` with `editor` applied to each value.
pub(crate) fn edited(
    syntax: &Syntax,
    input: &Input,
    mut editor: impl FnMut(FieldId, &mut Value),
) -> Input {
    let mut copy = input.clone();
    edit_block(syntax, BlockId::ROOT, &mut copy.values, &mut editor);
    copy
}

/// `values` holds any number of passes through `block`, end to end.
fn visit_block<'v>(
    syntax: &Syntax,
    block: BlockId,
    values: &'v [Value],
    visitor: &mut impl FnMut(FieldId, &'v Value),
) {
    for (&field, value) in syntax[block].fields.iter().cycle().zip(values) {
        visitor(field, value);
        match (&syntax[field].kind, value) {
            (Kind::Repeat(repeat), Value::Repeat(rounds)) => {
                visit_block(syntax, repeat.body, &rounds.values, visitor);
            }
            (Kind::Either(blocks), Value::Either(branch)) => {
                visit_block(syntax, blocks[branch.taken], &branch.values, visitor);
            }
            _ => {}
        }
    }
}

fn edit_block(
    syntax: &Syntax,
    block: BlockId,
    values: &mut [Value],
    editor: &mut impl FnMut(FieldId, &mut Value),
) {
    for (&field, value) in syntax[block].fields.iter().cycle().zip(values) {
        editor(field, value);
        let (inner, values) = match (&syntax[field].kind, value) {
            (Kind::Repeat(repeat), Value::Repeat(rounds)) => (repeat.body, &mut rounds.values),
            (Kind::Either(blocks), Value::Either(branch)) => {
                (blocks[branch.taken], &mut branch.values)
            }
            _ => continue,
        };
        edit_block(syntax, inner, values, editor);
    }
}
