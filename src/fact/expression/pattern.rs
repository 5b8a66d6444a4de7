//! A key with `*` for some of its names.

#[derive(Debug, Clone, Copy)]
pub struct Pattern<'t>(pub &'t str);

impl<'t> Pattern<'t> {
    /// The segments before the first `*`.
    pub fn prefix(self) -> &'t str {
        let before = self.0.split('*').next().unwrap_or_default();
        before.rsplit_once('/').map_or("", |(prefix, _)| prefix)
    }

    /// The segments of a key that stand where the pattern has a `*`, if the rest are the same.
    /// A `*` is one segment, or the end of one, as in `run-*`.
    pub fn names(self, key: &str) -> Option<Vec<&str>> {
        let (mut own, mut names) = (key.split('/'), Vec::new());
        for wanted in self.0.split('/') {
            let segment = own.next()?;
            match wanted.strip_suffix('*') {
                Some(start) if segment.starts_with(start) => names.push(segment),
                None if wanted == segment => {}
                _ => return None,
            }
        }
        own.next().is_none().then_some(names)
    }

    /// The narrowest pattern that selects some keys, if they are all of one length.
    pub fn around(keys: &[&str]) -> Option<String> {
        let mut segments: Vec<&str> = keys.first()?.split('/').collect();
        for key in keys {
            if key.split('/').count() != segments.len() {
                return None;
            }
            for (shared, own) in segments.iter_mut().zip(key.split('/')) {
                if *shared != own {
                    *shared = "*";
                }
            }
        }
        Some(segments.join("/"))
    }
}
