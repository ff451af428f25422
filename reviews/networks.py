from ipaddress import IPv6Address, ip_address, ip_network

# An address in one of these belongs to a proxy or to the server itself, and says nothing about a customer.
LOCAL = [ip_network(block) for block in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")]


def network_of(ip: str) -> str:
    """The subscriber's line behind an address (for IPv6, its /64), or "" if it names none.

    Raises ValueError if `ip` is not an address.
    """
    address = ip_address(ip)
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    if address.is_loopback or address.is_link_local or address.is_unspecified or any(address in n for n in LOCAL):
        return ""
    return str(address if address.version == 4 else IPv6Address(int(address) >> 64 << 64))
