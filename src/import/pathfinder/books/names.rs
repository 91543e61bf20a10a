//! Turns a name as an index lists it, "Golem, Flesh", into the name that people say.

/// The families whose members have names of their own: a balor, not a balor demon.
#[rustfmt::skip]
const FAMILIES_OF_PROPER_NAMES: [&str; 27] = [
    "Aeon", "Agathion", "Angel", "Asura", "Azata", "Daemon", "Demon", "Dinosaur", "Div", "Familiar",
    "Fleshwarp", "Genie", "Gremlin", "Herd Animal", "Inevitable", "Kaiju", "Kami", "Kyton",
    "Marsupial", "Megafauna", "Nightshade", "Oni", "Parasite", "Primate", "Protean", "Psychopomp",
    "Qlippoth",
];
/// The members of those families that are nevertheless named by an adjective.
const ADJECTIVES: [&str; 2] = ["Shadow", "Spirit"];
/// The members of other families that have names of their own.
#[rustfmt::skip]
const PROPER_NAMES: [&str; 31] = [
    "Androsphinx", "Cauchemar", "Cheetah", "Criosphinx", "Dandasuka", "Emperor Cobra", "Erinyes",
    "Giant Anaconda", "Giant Black Widow", "Giant Chameleon", "Giant Gecko", "Giant Tarantula",
    "Gorilla", "Hekatonkheires", "Hieracosphinx", "Imp", "Jiang-Shi", "Lemure", "Leopard", "Marai",
    "Mastodon", "Mobat", "Nessian Warhound", "Nosferatu", "Orca", "Pony", "Raktavarna", "Skaveling",
    "Stingray", "Tataka", "Winter Wolf",
];
/// The subdivisions of a family, which no name mentions: "Dragon, Chromatic, Red, Adult".
#[rustfmt::skip]
const SUBFAMILIES: [&str; 7] = [
    "Chromatic", "Imperial", "Metallic", "Outer", "Parasite", "Primal", "Primate",
];
const MYTHIC: &str = "Mythic";

/// Returns the spoken form of `listed_name`.
pub(super) fn format_spoken_name(listed_name: &str) -> String {
    let mut parts = listed_name.split(',').map(str::trim);
    let family = parts.next().unwrap_or_default();
    let mut words: Vec<&str> = parts.filter(|part| !SUBFAMILIES.contains(part)).collect();
    // "The First Owlbear" takes no adjective.
    if words.iter().any(|part| part.starts_with("The ")) {
        words.retain(|part| *part != MYTHIC);
    }
    if !words
        .first()
        .is_some_and(|member| is_proper_name(member, family))
    {
        words.insert(0, family);
    }
    words.reverse();
    words.join(" ")
}

fn is_proper_name(member: &str, family: &str) -> bool {
    let is_adjective = member == MYTHIC || ADJECTIVES.contains(&member);
    PROPER_NAMES.contains(&member) || (FAMILIES_OF_PROPER_NAMES.contains(&family) && !is_adjective)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn listed_name_is_inverted_only_where_it_is_spoken_so() {
        for (listed_name, expected) in [
            ("Troll", "Troll"),
            ("Golem, Flesh", "Flesh Golem"),
            ("Dragon, Chromatic, Red, Adult", "Adult Red Dragon"),
            ("Swarm, Primate, Monkey", "Monkey Swarm"),
            ("Demon, Vrock, Mythic", "Mythic Vrock"),
            ("Demon, Shadow", "Shadow Demon"),
            ("Ant, Giant", "Giant Ant"),
            ("Devil, Imp", "Imp"),
            ("Ray, Stingray", "Stingray"),
            ("Owlbear, The First, Mythic", "The First Owlbear"),
        ] {
            assert_eq!(format_spoken_name(listed_name), expected);
        }
    }
}
