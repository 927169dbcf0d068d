//! Visits the values of an input in the order of its text, a block's owner before its contents.

use crate::syntax::{BlockId, Description, FieldId, Kind};
use crate::value::{Input, Value};

pub fn visit<'v>(
    description: &Description,
    input: &'v Input,
    mut visitor: impl FnMut(FieldId, &'v Value),
) {
    visit_block(description, BlockId::ROOT, &input.values, &mut visitor);
}

/// A copy of `input` with `editor` applied to each value.
pub fn edited(
    description: &Description,
    input: &Input,
    mut editor: impl FnMut(FieldId, &mut Value),
) -> Input {
    let mut copy = input.clone();
    edit_block(description, BlockId::ROOT, &mut copy.values, &mut editor);
    copy
}

/// `values` holds any number of passes through `block`, end to end.
fn visit_block<'v>(
    description: &Description,
    block: BlockId,
    values: &'v [Value],
    visitor: &mut impl FnMut(FieldId, &'v Value),
) {
    for (&field, value) in description[block].fields.iter().cycle().zip(values) {
        visitor(field, value);
        match (&description[field].kind, value) {
            (Kind::Repeat(repeat), Value::Repeat(rounds)) => {
                visit_block(description, repeat.body, &rounds.values, visitor);
            }
            (Kind::Either(blocks), Value::Either(branch)) => {
                visit_block(description, blocks[branch.taken], &branch.values, visitor);
            }
            _ => {}
        }
    }
}

fn edit_block(
    description: &Description,
    block: BlockId,
    values: &mut [Value],
    editor: &mut impl FnMut(FieldId, &mut Value),
) {
    for (&field, value) in description[block].fields.iter().cycle().zip(values) {
        editor(field, value);
        let (inner, values) = match (&description[field].kind, value) {
            (Kind::Repeat(repeat), Value::Repeat(rounds)) => (repeat.body, &mut rounds.values),
            (Kind::Either(blocks), Value::Either(branch)) => {
                (blocks[branch.taken], &mut branch.values)
            }
            _ => continue,
        };
        edit_block(description, inner, values, editor);
    }
}
