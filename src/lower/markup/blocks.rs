//! Groups the siblings between holes such as `{#if}`, `{:else}` and `{/if}`.

use super::tree::{Hole, Node};
use crate::limits;
use crate::lower::{Lowerer, Unparsed};

/// What a hole does to the block around it.
pub(super) enum Role {
    Opens,
    Divides,
    Closes,
    Shows,
}

pub(super) enum Item<'n> {
    Node(&'n Node),
    /// Each branch with the hole that starts it.
    Block(Vec<(&'n Hole, Vec<Item<'n>>)>),
}

/// A block that is never closed ends with its parent.
pub(super) fn group<'n>(
    lowerer: &mut Lowerer,
    nodes: &'n [Node],
    role: fn(&str) -> Role,
) -> Vec<Item<'n>> {
    type Branches<'n> = Vec<(&'n Hole, Vec<Item<'n>>)>;
    fn add<'n>(items: &mut Vec<Item<'n>>, open: &mut [Branches<'n>], item: Item<'n>) {
        open.last_mut()
            .and_then(|block| block.last_mut())
            .map_or(items, |(_, branch)| branch)
            .push(item);
    }
    let (mut items, mut open) = (Vec::new(), Vec::<Branches>::new());
    // Each branch lowers one level deeper than the one before it.
    let mut depth = 0;
    for node in lowerer.visible(nodes) {
        let Node::Hole(hole) = node else {
            add(&mut items, &mut open, Item::Node(node));
            continue;
        };
        match (role(lowerer.text(hole.code.clone()).trim()), open.last_mut()) {
            (Role::Opens | Role::Divides, _) if depth == limits::NESTING / 8 => {
                lowerer.fault = Some(Unparsed::TooDeep(depth));
                return Vec::new();
            }
            (Role::Opens, _) => open.push(vec![(hole, Vec::new())]),
            (Role::Divides, Some(block)) => block.push((hole, Vec::new())),
            (Role::Closes, _) => open
                .pop()
                .into_iter()
                .for_each(|block| add(&mut items, &mut open, Item::Block(block))),
            (Role::Divides, None) => {}
            (Role::Shows, _) => add(&mut items, &mut open, Item::Node(node)),
        }
        depth = open.iter().map(Vec::len).sum();
    }
    while let Some(block) = open.pop() {
        add(&mut items, &mut open, Item::Block(block));
    }
    items
}
