//! Handing a sequence to a sink in blocks, with progress.

use mexlab_core::{Budget, Result, Sink, Terms, UBig};

/// Streams the nim-values of `count` heaps from `from` on, from a formula for one heap.
pub fn by_formula(
    from: &UBig,
    count: u64,
    budget: &Budget,
    sink: &mut Sink,
    mut nim_value: impl FnMut(&UBig) -> Result<u32>,
) -> Result<()> {
    // A formula costs about the square of the heap's length, so long heaps go in short blocks.
    let block = (4096 / (from.as_words().len() + 1)).max(1);
    let task = budget.task("heaps", Some(count));
    for start in (0..count).step_by(block) {
        let offsets = start..count.min(start.saturating_add(block as u64));
        let values: Vec<u32> = offsets.map(|offset| nim_value(&(from + offset))).collect::<Result<_>>()?;
        sink(Terms::Nimbers(&values))?;
        task.advance(values.len() as u64)?;
    }
    Ok(())
}
