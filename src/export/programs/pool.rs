//! Keeps many lists that are much alike, by storing what they have in common once.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

/// How many places are tried for each span. The latest are tried first.
const MOST_TRIES: usize = 256;

/// Items end to end, of which each list is a few spans. It takes `SHORTEST` items to be worth a span of their own.
pub(super) struct Pool<T, const SHORTEST: usize> {
    items: Vec<T>,
    /// Where each run of that many items begins.
    places: HashMap<[T; SHORTEST], Vec<usize>>,
    /// The lists that lie in one piece.
    whole: HashMap<Box<[T]>, Range<usize>>,
}

impl<T, const SHORTEST: usize> Default for Pool<T, SHORTEST> {
    fn default() -> Self {
        Self { items: Vec::new(), places: HashMap::new(), whole: HashMap::new() }
    }
}

impl<T: Copy + Eq + Hash, const SHORTEST: usize> Pool<T, SHORTEST> {
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Adds what is new in `list`, and gives the spans that make it up. If those are not `acceptable`, the list is added
    /// in one piece instead.
    pub fn add(&mut self, list: &[T], acceptable: impl Fn(&[Range<usize>]) -> bool) -> Vec<Range<usize>> {
        if let Some(span) = self.whole.get(list) {
            return vec![span.clone()];
        }
        let known = self.items.len();
        let mut spans = self.piece_together(list);
        if !acceptable(&spans) {
            self.items.truncate(known);
            self.items.extend(list);
            spans = std::iter::once(known..self.items.len()).collect();
        }
        if let [span] = &spans[..] {
            self.whole.insert(list.into(), span.clone());
        }
        for (place, &run) in self.items.array_windows().enumerate().skip(known) {
            self.places.entry(run).or_default().push(place);
        }
        spans
    }

    fn piece_together(&mut self, mut list: &[T]) -> Vec<Range<usize>> {
        let mut spans: Vec<Range<usize>> = Vec::new();
        while let Some(&first) = list.first() {
            let span = self.longest_start_of(list).unwrap_or_else(|| {
                self.items.push(first);
                self.items.len() - 1..self.items.len()
            });
            list = &list[span.len()..];
            match spans.last_mut() {
                Some(last) if last.end == span.start => last.end = span.end,
                _ => spans.push(span),
            }
        }
        spans
    }

    fn longest_start_of(&self, list: &[T]) -> Option<Range<usize>> {
        let places = self.places.get(list.first_chunk::<SHORTEST>()?)?;
        let shared = |place: usize| self.items[place..].iter().zip(list).take_while(|(old, new)| old == new).count();
        places.iter().rev().take(MOST_TRIES).map(|&place| place..place + shared(place)).max_by_key(Range::len)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn every_list_comes_back_from_its_spans(
            lists in vec(vec(0_u8..3, 1..40), 1..20), most_spans in 1_usize..20,
        ) {
            let mut pool = Pool::<_, 2>::default();
            let added: Vec<_> = lists.iter().map(|list| pool.add(list, |spans| spans.len() <= most_spans)).collect();
            for (list, spans) in lists.iter().zip(added) {
                prop_assert!(spans.len() <= most_spans);
                let items: Vec<_> = spans.into_iter().flat_map(|span| &pool.items()[span]).copied().collect();
                prop_assert_eq!(&items, list);
            }
        }
    }

    #[test]
    fn a_list_adds_only_what_is_new() {
        let mut pool = Pool::<_, 3>::default();
        pool.add(b"copper lists", |_| true);
        assert_eq!(pool.add(b"copper fists", |_| true), [0..7, 12..13, 8..12]);
        assert_eq!(pool.items(), b"copper listsf");
    }
}
