"""The compiled tests on pairs that the scan and the search share."""
