//! Lists this machine's network interfaces, to select the address that phones can reach.

use std::net::{IpAddr, Ipv4Addr};

/// Name prefixes of the interfaces of containers, virtual machines and VPNs.
const VIRTUAL_INTERFACE_PREFIXES: &[&str] = &[
    "docker",
    "br",
    "veth",
    "virbr",
    "vm",
    "vbox",
    "virtual",
    "tun",
    "utun",
    "tap",
    "wg",
    "tailscale",
    "zt",
];

/// Name prefixes of Wi-Fi interfaces on Linux, Windows and macOS.
const WIRELESS_INTERFACE_PREFIXES: &[&str] = &["wl", "wi-fi", "wifi", "en0"];

/// Home routers usually assign addresses in 192.168.0.0/16.
const HOME_NETWORK_FIRST_OCTET: u8 = 192;

/// A network interface with an IPv4 address.
#[derive(Debug)]
pub struct NetworkInterface {
    pub address: Ipv4Addr,
    pub name: String,
}

/// Lower ranks are more likely to be the table's Wi-Fi. The fields are in order of importance.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct InterfaceRank {
    is_virtual: bool,
    is_public: bool,
    is_wired: bool,
    is_outside_home_range: bool,
}

/// Returns all IPv4 interfaces except loopback, the most likely Wi-Fi interface first.
pub fn list_interfaces() -> Vec<NetworkInterface> {
    let system_interfaces = if_addrs::get_if_addrs().unwrap_or_else(|error| {
        tracing::warn!(%error, "failed to list network interfaces");
        Vec::new()
    });
    let mut interfaces = Vec::new();
    for interface in system_interfaces {
        if let IpAddr::V4(address) = interface.ip()
            && !address.is_loopback()
        {
            interfaces.push(NetworkInterface {
                address,
                name: interface.name,
            });
        }
    }
    interfaces.sort_by_key(rank_interface);
    interfaces
}

fn rank_interface(interface: &NetworkInterface) -> InterfaceRank {
    let name = interface.name.to_lowercase();
    let has_prefix = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let [first_octet, ..] = interface.address.octets();
    InterfaceRank {
        is_virtual: has_prefix(VIRTUAL_INTERFACE_PREFIXES),
        is_public: !interface.address.is_private(),
        is_wired: !has_prefix(WIRELESS_INTERFACE_PREFIXES),
        is_outside_home_range: first_octet != HOME_NETWORK_FIRST_OCTET,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_interface(address: &str, name: &str) -> NetworkInterface {
        NetworkInterface {
            address: address.parse().unwrap(),
            name: name.into(),
        }
    }

    #[test]
    fn wireless_ranks_before_wired_and_both_before_virtual() {
        let mut interfaces = [
            build_interface("172.17.0.1", "docker0"),
            build_interface("192.168.56.1", "vEthernet (WSL)"),
            build_interface("192.168.1.9", "eth0"),
            build_interface("10.0.0.4", "Wi-Fi"),
        ];
        interfaces.sort_by_key(rank_interface);
        let names = interfaces.map(|interface| interface.name);
        assert_eq!(names[..2], ["Wi-Fi", "eth0"]);
    }
}
