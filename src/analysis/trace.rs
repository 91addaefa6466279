//! From an attribute back through variables, locals, modules and data sources, to what supplies its
//! value.

use super::pool::Pool;
use super::supply::Purpose;
use super::{Analysis, walk};
use crate::model::{Address, ModuleCall, Path, Span, Step, Text, text};
use crate::read::config::expr::{Call, Expr};
use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

#[derive(Default)]
pub struct Trace<'a> {
    /// The attribute's own expressions. Empty when the resource does not set it, or is not known.
    pub starts: Vec<&'a Expr>,
    /// Whether the resource's declaration was found at all.
    pub is_declared: bool,
    pub reach: Rc<Reach<'a>>,
}

/// Where some references lead. Every attribute with the same references shares one.
#[derive(Default)]
pub struct Reach<'a> {
    /// Nearest first, as are the calls.
    pub resources: Vec<ResourceEnd>,
    pub calls: Vec<CallEnd<'a>>,
    /// Some reference led where the inputs do not go, such as a local with only plan JSON at hand.
    pub has_gap: bool,
    /// A `for` or a function lies on the way, so references do not count values.
    pub repeats: bool,
    /// The keys and indexes that pick from a local, a variable or an output on the way.
    pub keys: HashSet<Step>,
    pub(super) hops: Vec<Hop>,
    /// The hop at the first local whose value is not at hand.
    pub(super) lost_at: Option<usize>,
    /// Positions in `resources`.
    unknown_resources: OnceCell<Vec<usize>>,
    pub(super) pools: RefCell<HashMap<Purpose, ReachedPools<'a>>>,
}

/// Each pool with its position in [`Reach::resources`].
pub type ReachedPools<'a> = Rc<[(usize, Rc<Pool<'a>>)]>;

pub struct ResourceEnd {
    /// Missing instance keys mean any.
    pub address: Address,
    /// Empty when the reference does not say which.
    pub attribute: Path,
    pub(super) hop: Option<usize>,
}

pub struct CallEnd<'a> {
    pub call: &'a Call,
    pub scope: Scope,
    pub(super) hop: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum End<'t, 'a> {
    Resource(&'t ResourceEnd),
    Call(&'t CallEnd<'a>),
}

pub(super) struct Hop {
    pub label: String,
    pub towards_start: Option<usize>,
}

/// The module instance in which an expression stands.
pub type Scope = Rc<[ModuleCall]>;

/// A long route shows this many hops at each end, and says how many lie between.
const SHOWN_AT_EACH_END: usize = 5;

impl<'a> Trace<'a> {
    /// Traces the attribute at `path`, or every argument when the path is empty.
    pub fn of_attribute(analysis: &Analysis<'a>, address: &Address, path: &Path) -> Self {
        let body = analysis.unit.modules.body(address);
        Self::within(analysis, address, body, path)
    }

    /// The same, for a resource whose body was looked up already.
    pub fn within(
        analysis: &Analysis<'a>,
        address: &Address,
        body: Option<&'a Expr>,
        path: &Path,
    ) -> Self {
        let Some(body) = body else {
            let reach = Rc::new(Reach {
                has_gap: true,
                ..Reach::default()
            });
            return Self {
                reach,
                ..Self::default()
            };
        };
        let parts: Vec<(&Expr, &[Step])> = match path.first_name() {
            None => body
                .arguments()
                .map(|(_, argument)| (argument, &[][..]))
                .collect(),
            Some(name) if body.child(name).is_none() => Vec::new(),
            Some(_) => body.narrow(&path.0),
        };
        Self::of_parts(analysis, &address.modules, &parts, Some(body))
    }

    /// What a resource waits for by its own `depends_on`, and then by that of each module around
    /// it.
    pub fn of_depends_on(analysis: &Analysis<'a>, address: &Address) -> Vec<Self> {
        let modules = &analysis.unit.modules;
        let mut blocks = vec![(modules.body(address), &address.modules[..])];
        for depth in (0..address.modules.len()).rev() {
            blocks.push((
                modules.call(&address.modules[..=depth]),
                &address.modules[..depth],
            ));
        }
        let mut traces = Vec::new();
        for (block, scope) in blocks {
            let lists = block.into_iter().flat_map(|block| block.all("depends_on"));
            let parts: Vec<(&Expr, &[Step])> = lists.map(|list| (list, &[][..])).collect();
            traces.push(Self::of_parts(analysis, scope, &parts, None));
        }
        traces
    }

    /// Traces expressions that stand in `scope`, inside the block `owner`.
    pub fn of_parts(
        analysis: &Analysis<'a>,
        scope: &[ModuleCall],
        parts: &[(&'a Expr, &[Step])],
        owner: Option<&'a Expr>,
    ) -> Self {
        let starts = parts.iter().map(|(part, _)| *part).collect();
        Self {
            starts,
            is_declared: true,
            reach: walk::reach(analysis, scope, parts, owner),
        }
    }

    /// Where the expression stands in the files. `None` when it is from the plan.
    pub fn source(&self) -> Option<&'a Span> {
        self.starts.iter().find_map(|start| start.source.as_ref())
    }

    /// Whether the files show all that feeds the attribute. The plan's copy drops function calls.
    pub fn is_whole(&self) -> bool {
        self.source().is_some() && !self.reach.has_gap
    }
}

impl<'a> Reach<'a> {
    /// The ends that are unknown at plan time. Functions come first, because no retry gets past
    /// one.
    pub fn unknown_ends(&self, analysis: &Analysis) -> impl Iterator<Item = End<'_, 'a>> {
        let positions = self.unknown_resources.get_or_init(|| {
            let is_unknown =
                |end: &ResourceEnd| analysis.is_unknown(&end.address, &end.attribute) == Some(true);
            (0..self.resources.len())
                .filter(|at| is_unknown(&self.resources[*at]))
                .collect()
        });
        let calls = self
            .calls
            .iter()
            .filter(|end| end.call.is_impure())
            .map(End::Call);
        calls.chain(
            positions
                .iter()
                .map(|at| End::Resource(&self.resources[*at])),
        )
    }

    /// The first end that is unknown at plan time or, where no plan tells, may be.
    pub fn first_late_end(&self, analysis: &Analysis) -> Option<End<'_, 'a>> {
        if analysis.unit.plan.is_none()
            && let Some(end) = self.resources.iter().find(|end| !end.address.is_data())
        {
            return Some(End::Resource(end));
        }
        self.unknown_ends(analysis).next()
    }

    /// The hops between an end and the traced attribute, as the value flows.
    pub fn hops_from(&self, end: End) -> Vec<Text> {
        self.labels(match end {
            End::Resource(end) => end.hop,
            End::Call(end) => end.hop,
        })
    }

    /// The part of the way that is known, for a supplier that lies beyond a gap.
    pub fn hops_from_gap(&self) -> Vec<Text> {
        let mut hops = vec![Text::from("…")];
        hops.extend(self.labels(self.lost_at));
        hops
    }

    /// The first local on the way whose value is not at hand.
    pub fn missing_local(&self) -> Option<&str> {
        Some(&self.hops[self.lost_at?].label)
    }

    fn labels(&self, first: Option<usize>) -> Vec<Text> {
        let mut hops: Vec<usize> =
            std::iter::successors(first, |hop| self.hops[*hop].towards_start).collect();
        let left_out = hops.len().saturating_sub(2 * SHOWN_AT_EACH_END);
        if left_out > 1 {
            hops.drain(SHOWN_AT_EACH_END..SHOWN_AT_EACH_END + left_out);
        }
        let mut labels: Vec<Text> = hops
            .iter()
            .map(|hop| Text::name(&self.hops[*hop].label))
            .collect();
        if left_out > 1 {
            labels.insert(SHOWN_AT_EACH_END, text!("… {} more", left_out));
        }
        labels
    }
}

impl End<'_, '_> {
    pub fn label(self) -> Text {
        match self {
            Self::Resource(end) => Text::reference(&end.address, &end.attribute),
            Self::Call(end) => Text::name(&format!("{}()", end.call.name)),
        }
    }
}
