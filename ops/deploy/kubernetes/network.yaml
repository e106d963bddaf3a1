# Neither clamd nor LMTP has a login.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postroom-clamd
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: clamd, app.kubernetes.io/part-of: postroom}}
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/name: postroom}}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postroom-lmtp
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: postroom, app.kubernetes.io/component: lmtp}}
  ingress:
    - from: [{namespaceSelector: {}, podSelector: {matchLabels: {postroom-lmtp-client: "true"}}}]
