"""The back office: staff and their actions, customers, the feed and the daily report."""
