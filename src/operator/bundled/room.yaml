apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rooms.home.example.com
spec:
  group: home.example.com
  scope: Namespaced
  names:
    kind: Room
    plural: rooms
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: Target, type: integer, jsonPath: .spec.target}
    - {name: Temperature, type: integer, jsonPath: .status.temperature}
    - {name: Cooling, type: boolean, jsonPath: .status.cooling}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [target]
            properties:
              target: {type: integer, minimum: 10, maximum: 40}
          status:
            type: object
            properties:
              temperature: {type: integer}
              cooling: {type: boolean}
---
apiVersion: home.example.com/v1
kind: Room
metadata:
  name: study
spec:
  target: 24
