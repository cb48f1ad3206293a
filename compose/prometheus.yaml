global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: appwalker
    # Each name has an address for every replica, so `--scale actuator=4` needs no change here.
    dns_sd_configs:
      - names: [frontier, actuator, diagnostics, deduper, emitter]
        type: A
        port: 9464
        refresh_interval: 10s
    relabel_configs:
      - {target_label: fleet, replacement: compose}
