//! The K nearest rows seen so far.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    pub row: u32,
    pub distance: f64,
}

/// Nearest first. Of rows equally far, the earlier wins, so the answer does not depend on the search.
pub struct Nearest {
    pub found: Vec<Neighbour>,
    wanted: usize,
    /// A row farther than this cannot get in.
    pub limit: f64,
}

impl Nearest {
    pub fn new(wanted: usize) -> Self {
        Self { found: Vec::with_capacity(wanted + 1), wanted, limit: f64::INFINITY }
    }

    pub fn clear(&mut self) {
        self.found.clear();
        self.limit = f64::INFINITY;
    }

    #[inline]
    pub fn offer(&mut self, row: u32, distance: f64) {
        if distance > self.limit {
            return;
        }
        let mut place = self.found.len();
        self.found.push(Neighbour { row, distance });
        while place > 0
            && (self.found[place - 1].distance, self.found[place - 1].row) > (distance, row)
        {
            self.found[place] = self.found[place - 1];
            place -= 1;
        }
        self.found[place] = Neighbour { row, distance };
        self.found.truncate(self.wanted);
        if self.found.len() == self.wanted {
            self.limit = self.found[self.wanted - 1].distance;
        }
    }
}
