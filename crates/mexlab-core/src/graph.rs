//! The strongly connected components of a directed graph.

/// Hands `visit` each component of the graph on `0..size`, after all those that it leads to. An error from
/// `successors`, which is called once for each vertex, ends the search.
pub fn components<I: Iterator<Item = u32>, E>(
    size: u32,
    mut successors: impl FnMut(u32) -> Result<I, E>,
    mut visit: impl FnMut(&[u32]),
) -> Result<(), E> {
    const DONE: u32 = u32::MAX;
    // Tarjan's search. `low` is 0 before the visit, and then the least height in `open` that the vertex reaches.
    let (mut low, mut open, mut path) = (vec![0; size as usize], Vec::new(), Vec::new());
    for root in 0..size {
        let mut entering = (low[root as usize] == 0).then_some(root);
        loop {
            if let Some(vertex) = entering.take() {
                open.push(vertex);
                low[vertex as usize] = open.len() as u32;
                path.push((vertex as usize, open.len() as u32, successors(vertex)?));
            }
            let Some((vertex, height, rest)) = path.last_mut() else { break };
            match rest.next() {
                Some(next) if low[next as usize] == 0 => entering = Some(next),
                Some(next) => low[*vertex] = low[*vertex].min(low[next as usize]),
                None => {
                    let (reached, first) = (low[*vertex], *height as usize - 1);
                    if reached == *height {
                        visit(&open[first..]);
                        open.drain(first..).for_each(|member| low[member as usize] = DONE);
                        path.pop();
                    } else {
                        path.pop();
                        let parent = path[path.len() - 1].0;
                        low[parent] = low[parent].min(reached);
                    }
                }
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*};

    proptest! {
        #[test]
        fn components_are_the_classes_of_mutual_reach(lists in vec(vec(0..9_u32, 0..3), 9)) {
            let mut reach: Vec<u32> = (0..9).map(|vertex| 1 << vertex).collect();
            for vertex in (0..9).cycle().take(81) {
                reach[vertex] = lists[vertex].iter().fold(reach[vertex], |set, &next| set | reach[next as usize]);
            }
            let (mut home, mut count) = ([0; 9], 0);
            let successors = |vertex: u32| Ok::<_, ()>(lists[vertex as usize].iter().copied());
            super::components(9, successors, |members| {
                count += 1;
                members.iter().for_each(|&member| home[member as usize] = count);
            })
            .unwrap();
            for (a, b) in (0..81).map(|at| (at / 9, at % 9)) {
                prop_assert_eq!(home[a] == home[b], reach[a] == reach[b]);
                prop_assert!(reach[a] >> b & 1 == 0 || home[b] <= home[a]);
            }
        }
    }
}
