# For the Compose file's `monitoring` profile. Add an `alerting` section to send the alerts somewhere.
global:
  scrape_interval: 30s
  evaluation_interval: 30s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: postroom
    dns_sd_configs:
      - {names: [sweeper], type: A, port: 9464}
