"""An atom's words as a sentence that stands alone, with its tags."""

from atomizer.restating.lead_ins import context_class
from atomizer.restating.sentence import held_to_its_label, restate
from atomizer.restating.tags import tags_of

__all__ = ["context_class", "held_to_its_label", "restate", "tags_of"]
