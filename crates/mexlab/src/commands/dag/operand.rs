//! From an operand of `dag` to a graph with named positions.

use mexlab_core::{Budget, Error, Player, Result, Text, UBig};
use mexlab_search::{
    Successors,
    dag::{Dag, Forms, Sum},
    edges::{self, Edges},
};

use crate::catalogue;

pub(super) struct Operand {
    pub dag: Dag,
    /// The names of the positions, where they have any.
    pub names: Vec<String>,
    /// The position meant. A graph with several sources has none.
    pub root: Option<u32>,
}

impl Operand {
    /// Reads `RULESET[POSITION]`, a form, or edges with an optional `[NODE]`. With `smaller`, a heap brings
    /// all smaller heaps.
    pub fn read(typed: Text, smaller: bool, budget: &Budget) -> Result<Self> {
        let text = typed.as_str();
        let open = text.rfind('[').filter(|&at| at > 0 && text.ends_with(']') && !text[at..].contains("]]"));
        let (head, inside) = open.map_or((typed, None), |at| {
            (typed.slice(0..at).trim(), Some(typed.slice(at + 1..text.len() - 1).trim()))
        });
        let is_graph =
            head.file_name().is_some() || head.as_call().is_none() && text.contains(['>', ':', '→']);
        match inside {
            _ if is_graph => {
                edges::inline_or_file(head, |list, text| Self::of_edges(list, text.trim(), inside))
            }
            Some(position) => Self::of_position(head, position, smaller, budget),
            None => {
                let mut forms = Forms::new(Sum::Conway, budget);
                let help =
                    "write a position like 'sub(1,3)[9]', a form like '{0,*2}', edges like 'a->b', or @FILE";
                let root = forms
                    .read(typed)
                    .map_err(|error| if error.is_stop() { error } else { error.with_help(help) })?;
                let names =
                    (0..forms.dag().position_count() as u32).map(forms.writer(80)).collect::<Option<_>>();
                Ok(Self { dag: forms.dag().clone(), names: names.unwrap_or_default(), root: Some(root) })
            }
        }
    }

    fn of_edges(list: &Edges, text: Text, node: Option<Text>) -> Result<Self> {
        if list.is_undirected {
            return Err(text.error("play must end, but the edges of this graph run both ways"));
        }
        if list.names.is_empty() {
            return Err(text.error("the graph has no position"));
        }
        let (dag, names) = Dag::from_edges(list)?;
        let mut is_source = vec![true; names.len()];
        (0..names.len())
            .flat_map(|at| dag.options(at))
            .for_each(|&option| is_source[option as usize] = false);
        let one_source = is_source.iter().filter(|&&source| source).count() == 1;
        let found = Self { root: one_source.then(|| names.len() as u32 - 1), dag, names };
        Ok(Self { root: node.map(|node| found.position(node)).transpose()?.or(found.root), ..found })
    }

    fn of_position(ruleset: Text, position: Text, smaller: bool, budget: &Budget) -> Result<Self> {
        let game = catalogue::plain(ruleset, budget)?;
        if let Some(unfold) = &game.unfold {
            let dag = unfold(position, budget)?;
            return Ok(Self { root: Some(dag.position_count() as u32 - 1), dag, names: Vec::new() });
        }
        let Some(referee) = game.referee.as_ref().filter(|_| game.partizan.is_none()) else {
            return Err(
                ruleset.error(format!("the positions of `{ruleset}` do not form a plain impartial graph"))
            );
        };
        let is_sum = game.heaps.is_some();
        let mut start = position.sequence("a heap")?;
        let mut below = 0;
        if is_sum {
            start.sort();
            below = if smaller && start.len() == 1 {
                position.bounded("with --all, the heap", 0, 1 << 30)?
            } else {
                0
            };
        }
        let options = |from: &Vec<UBig>, to: &mut Successors<Vec<UBig>>| {
            for mut option in referee(from, Player::Left, budget)? {
                if is_sum {
                    option.sort();
                    option.resize(option.len().max(1), UBig::ZERO);
                }
                to.push(option);
            }
            Ok(())
        };
        let (dag, positions) =
            Dag::explore((0..below).map(|heap| vec![heap.into()]).chain([start.clone()]), options, budget)?;
        let name = |heaps: &Vec<UBig>| {
            heaps.iter().map(UBig::to_string).collect::<Vec<_>>().join(if is_sum { "+" } else { "_" })
        };
        let root = positions.iter().rposition(|position| *position == start).map(|root| root as u32);
        Ok(Self { dag, names: positions.iter().map(name).collect(), root })
    }

    pub fn name(&self, position: usize) -> String {
        self.names.get(position).cloned().unwrap_or_else(|| position.to_string())
    }

    fn position(&self, name: Text) -> Result<u32> {
        let found = self.names.iter().position(|known| *known == mexlab_core::composed(name.as_str()));
        found.map(|at| at as u32).ok_or_else(|| name.error(format!("the graph has no position `{name}`")))
    }

    pub fn root(&self) -> Result<u32> {
        self.root.ok_or_else(|| {
            Error::input("the graph has several starting positions").with_help("name one, as in '@FILE[a]'")
        })
    }
}
