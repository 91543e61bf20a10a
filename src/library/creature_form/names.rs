//! The segments of the fields' names.

pub const NAME: &str = "name";
pub const SIDE: &str = "side";
pub const SUBTITLE: &str = "subtitle";
pub const CREATURE_TYPE: &str = "type";
pub const RATING: &str = "cr";
/// Followed by the key of a stat.
pub const STATS: &str = "stats";

pub const HIT_POINTS: &str = "hp";
pub const MAX_HIT_POINTS: &str = "max_hp";
pub const TEMPORARY_HIT_POINTS: &str = "temp_hp";
pub const HIT_DICE: &str = "hit_dice";
pub const ARMOR_CLASS: &str = "ac";
pub const FLAT_FOOTED_ARMOR_CLASS: &str = "flat_ac";
pub const TOUCH_ARMOR_CLASS: &str = "touch_ac";
pub const ARMOR_CLASS_NOTE: &str = "ac_note";

pub const IMMUNITIES: &str = "immunities";
pub const RESISTANCES: &str = "resistances";
pub const VULNERABILITIES: &str = "vulnerabilities";
pub const REDUCTIONS: &str = "dr";
pub const FAST_HEALING: &str = "fast_healing";
pub const REGENERATION: &str = "regeneration";
pub const REGENERATION_TYPES: &str = "regeneration_types";
pub const IS_MORTAL: &str = "mortal";

pub const FIXED_POSITION: &str = "acts";
pub const TURN_COUNT: &str = "turns";
pub const GROUP: &str = "group";
pub const OWNER: &str = "owner";
pub const EXPIRES: &str = "expires";
pub const ALIAS: &str = "alias";
pub const IS_HIDDEN: &str = "hidden";
pub const IS_SURPRISED: &str = "surprised";
/// Set to drop what the original has and no field shows.
pub const DROPS_KEPT_KEYS: &str = "drops_kept";

// The lists.
pub const ARMOR_CLASS_PARTS: &str = "ac_parts";
pub const SKILLS: &str = "skills";
pub const ENTRIES: &str = "entries";
pub const BONUSES: &str = "bonuses";
pub const ATTACKS: &str = "attacks";
pub const EXTRA_DAMAGE: &str = "extra";
pub const COUNTERS: &str = "counters";
pub const SECTIONS: &str = "sections";
pub const PARAGRAPHS: &str = "paragraphs";
pub const LINKS: &str = "links";

// The fields of their rows.
pub const VALUE: &str = "value";
pub const BONUS_TYPE: &str = "bonus_type";
pub const NOTE: &str = "note";
pub const COUNT: &str = "count";
pub const TO_HIT: &str = "to_hit";
pub const DAMAGE: &str = "damage";
pub const DAMAGE_TYPES: &str = "types";
pub const THREAT_FACE: &str = "threat";
pub const CRITICAL_MULTIPLIER: &str = "multiplier";
pub const IS_RANGED: &str = "ranged";
pub const IS_TOUCH: &str = "touch";
pub const RIDER: &str = "rider";
pub const RESET: &str = "reset";
pub const COOLDOWN: &str = "cooldown";
pub const TEXT: &str = "text";
/// The path of the attack's or the counter's row that a paragraph describes.
pub const LINKED_ROW: &str = "row";
