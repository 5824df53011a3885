//! The misère canonical form of an impartial position.

use super::Solver;
use super::forms::{Form, pieces};
use crate::base::{Budget, Error, Lease, Result, deeper};
use crate::cgt::{Canonical, Genus, MisereForm, MisereForms, Player};
use crate::games::{Literal, Misere, Named, Position};
use rustc_hash::FxHashMap;

/// A guess at what one remembered position takes.
const BYTES_PER_POSITION: usize = 256;
/// And one move of the line in hand, on the stack.
const BYTES_PER_LEVEL: usize = 4096;

/// Refuses a position that the theory of misère sums is not about. `lack` completes "a game with points …".
pub fn require_impartial(position: &Position, lack: &str) -> Result<()> {
    position.convention().require_last_move(lack)?;
    if !position.is_impartial() {
        return Err(Error::mistake("expected an impartial position, but Left and Right have different moves here")
            .with_advice("a partisan one still has `outcome(misere(p))`"));
    }
    Ok(())
}

struct Walk<'a> {
    budget: &'a Budget,
    lease: Lease,
    forms: MisereForms<'a>,
    known: FxHashMap<Position, MisereForm>,
}

impl<'a> Walk<'a> {
    fn through(position: &Position, budget: &'a Budget) -> Result<(MisereForms<'a>, MisereForm)> {
        require_impartial(position, "has no misère form")?;
        let mut walk = Self {
            budget,
            lease: budget.lease(),
            forms: MisereForms::new(budget),
            known: FxHashMap::default(),
        };
        let form = walk.whole(Misere::inside(position))?;
        Ok((walk.forms, form))
    }

    /// Equal games can replace each other in a sum, so each part and each heap is simplified alone.
    fn whole(&mut self, position: &Position) -> Result<MisereForm> {
        let mut sum = MisereForm::Heap(0);
        for piece in pieces(position) {
            let form = self.piece(piece)?;
            sum = self.forms.add(sum, form)?;
        }
        Ok(sum)
    }

    fn piece(&mut self, position: Position) -> Result<MisereForm> {
        if let Some(Form::Heap(size)) = Form::evident(&position) {
            return MisereForm::heap(size);
        }
        if let Some(&known) = self.known.get(&position) {
            return Ok(known);
        }
        self.lease.grow(BYTES_PER_POSITION + BYTES_PER_LEVEL)?;
        let mut options = Vec::new();
        position.find_move(Player::Left, self.budget, |option| {
            options.push(deeper(|| self.whole(option))?);
            Ok(false)
        })?;
        self.lease.shrink(BYTES_PER_LEVEL);
        let form = self.forms.with_options(options)?;
        self.known.insert(position, form);
        Ok(form)
    }
}

fn written_out(forms: &MisereForms, form: MisereForm, known: &mut FxHashMap<MisereForm, Position>) -> Result<Position> {
    if let MisereForm::Heap(size) = form {
        return Ok(Named::of(Canonical::nimber(size.into())));
    }
    if let Some(position) = known.get(&form) {
        return Ok(position.clone());
    }
    let options = forms
        .ranked_options(form)
        .into_iter()
        .map(|option| deeper(|| written_out(forms, option, known)));
    let position = Literal::impartial(options.collect::<Result<_>>()?)?;
    known.insert(form, position.clone());
    Ok(position)
}

impl Solver {
    /// The simplest game that can replace `position` in every misère sum of impartial games.
    pub fn misere_form(&self, position: &Position) -> Result<Position> {
        self.admit()?;
        let (forms, form) = Walk::through(position, &self.budget)?;
        written_out(&forms, form, &mut FxHashMap::default()).map(Misere::of)
    }

    pub fn genus(&self, position: &Position) -> Result<Genus> {
        self.admit()?;
        Walk::through(position, &self.budget).map(|(forms, form)| forms.genus(form))
    }
}
